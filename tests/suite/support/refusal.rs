//! Checks on errors.

/// Asserts that a result is this variant of `Error`, with each of these phrases in its message.
macro_rules! assert_refused {
    ($result:expr, $variant:ident $(, $phrase:expr)* $(,)?) => {{
        let error = $result.map(drop).expect_err("it must be refused");
        assert!(matches!(error, upsweep::Error::$variant { .. }), "another variant: {error:?}");
        $(assert!(error.to_string().contains($phrase), "no {:?} in: {error}", $phrase);)*
    }};
}
pub(crate) use assert_refused;
