//! Finds properties in the rows of a PLY element. A struct would have to name some sixty fields.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_ply::ElementDef;

/// The places of these `names` in a row of `element`.
pub fn named<const N: usize>(element: &ElementDef, names: [&str; N]) -> Result<[usize; N], String> {
    let mut columns = [0; N];
    for (column, name) in columns.iter_mut().zip(names) {
        let found = element.properties.iter().position(|property| property.name == name);
        let missing = || format!("it is a capture, but its `{}` has no `{name}`", element.name);
        *column = found.ok_or_else(missing)?;
    }
    Ok(columns)
}

/// The places of red, green and blue for each term of the harmonics but the first.
pub fn higher_terms(element: &ElementDef) -> Result<Vec<[usize; 3]>, String> {
    let names = element.properties.iter().map(|property| &property.name);
    let count = names.filter(|name| name.starts_with("f_rest_")).count();
    let terms = [0, 3, 8, 15].into_iter().find(|terms| 3 * terms >= count);
    let terms = terms.ok_or(format!("it has {count} `f_rest` properties, and degree 3 has 45"))?;
    // `f_rest` has all of red's terms, then green's, then blue's.
    let term = |k| [0, 1, 2].map(|c| format!("f_rest_{}", c * terms + k));
    (0..terms).map(|k| named(element, term(k).each_ref().map(String::as_str))).collect()
}

/// A row's numbers in the header's order.
pub struct Row<T>(Vec<T>);

impl<T: Copy> Row<T> {
    pub fn at<const N: usize>(&self, columns: [usize; N]) -> [T; N] {
        columns.map(|column| self.0[column])
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Row<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Row<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a row of numbers")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut row: A) -> Result<Self, A::Error> {
        while let Some((IgnoredAny, number)) = row.next_entry()? {
            self.0.push(number);
        }
        Ok(self)
    }
}
