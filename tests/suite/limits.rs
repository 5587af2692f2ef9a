//! The limits on what users write.
