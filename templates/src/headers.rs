//! Templates of `lockstep-headers`.
