//! Several columns of values in one call.
