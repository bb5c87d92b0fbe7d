pdef("Pool").add_fields("uint32", "window", 2)
