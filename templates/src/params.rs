//! Templates of `lockstep-params`.
