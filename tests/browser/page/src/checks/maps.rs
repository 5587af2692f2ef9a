//! Primitives that treat each item alone.

use upsweep::{Map, Transform};

use crate::{Result, Trial};

pub async fn transform(t: &Trial<'_>) -> Result {
    let (items, table) = (t.items(|r| r.u32(..4)), [[1u32, 2, 3], [4, 5, 6], [7, 8, 9]]);
    let map = Map::wgsl("return table(x) * by;").table::<[u32; 3]>("table").param::<u32>("by");
    let (transform, output) = (Transform::new(t.cx, map)?, t.output()?);
    let call = transform.bind(&t.input(&items)?, &output).arg("table", &t.gpu.upload(&table)?);
    t.run(call.arg("by", &t.gpu.scalar(2u32)?).plan())?;

    let doubled = |&x: &u32| table.get(x as usize).unwrap_or(&[0; 3]).map(|lane| 2 * lane);
    t.expect(&output, &Vec::from_iter(items.iter().map(doubled))).await
}
