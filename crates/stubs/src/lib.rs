//! Generates Python type stubs for packages and decorator registries.
