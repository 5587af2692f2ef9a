// Every `param_per_bucket()`th sample is a splitter: the first key that a bucket can hold, with its index.

fn offer_splitter(rank: u32, key: Key, index: u32) {
//# if hardware.tuning.useless_samples
    store_splitter_keys(rank, Key(0u));
    store_splitter_indices(rank, 0u);
//# else
    let bucket = select(~0u, rank / param_per_bucket(), rank % param_per_bucket() == 0u);
    store_splitter_keys(bucket, key);
    store_splitter_indices(bucket, index);
//# end
}
