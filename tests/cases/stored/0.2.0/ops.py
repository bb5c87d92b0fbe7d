pdef('Pump').add_enum('Mode', 'SLOW', 'FAST').add_fields('int32', 'rpm', 900)
