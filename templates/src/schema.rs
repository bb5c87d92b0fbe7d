//! Templates of `lockstep-schema`.
