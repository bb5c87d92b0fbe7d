//! Guards a stored format defined by Python dataclasses, and generates its types.
