// Every `param_per_bucket()`th sample is a splitter: the least entry that a bucket can hold.

fn offer_splitter(rank: u32, sample: Ranked) {
//# if hardware.tuning.useless_samples
    store_splitters(rank, Ranked());
//# else
    let per_bucket = param_per_bucket();
    store_splitters(select(~0u, rank / per_bucket, rank % per_bucket == 0u), sample);
//# end
}
