pdef('Pad').add_enum('Mode', 'ZERO', 'EDGE').add_fields('uint32', 'width', 1)
