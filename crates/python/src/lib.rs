//! Reads Python source into modules, classes, signatures, scopes and values, without running it.
