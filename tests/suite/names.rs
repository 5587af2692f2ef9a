//! Users' names in operators.
