// The splitters lie at even steps through the sorted samples. Each is the first key that a bucket can hold, with
// its index.

fn offer_splitter(rank: u32, key: Key, index: u32) {
//# if hardware.tuning.useless_samples
    store_splitter_keys(rank, Key(0u)); //# if splitter_keys.is_some()
    store_splitter_indices(rank, 0u);
//# else
    let scaled = rank * param_buckets();
    let bucket = select(~0u, scaled / param_samples(), scaled % param_samples() < param_buckets());
    store_splitter_keys(bucket, key); //# if splitter_keys.is_some()
    store_splitter_indices(bucket, index);
//# end
}
