# A project that has no params yet.
