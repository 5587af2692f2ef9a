// Walks through the part of the tree that follows a leaf, so that each pair is found once. It needs no stack,
// since the subtree that comes after any other is the widest that starts where that one ends.

// The widest subtree that starts with the leaf `at` is the node of that number, if that covers leaves above it.
fn starts_node(at: u32) -> bool {
    return links(at).y > at + 1u;
}

fn find_partners(own: u32, leaf: u32) {
    let box = boxes(own);
    var at = leaf + 1u;
    var node = at;
    var is_inner = starts_node(at);
    while at < leaves {
        var end = at + 1u;
        if is_inner {
            let link = links(node);
            if overlap(box, bounds(node)) {
                node = link.x;
                is_inner = node > at;
                continue;
            }
            end = link.y;
        } else if overlap(box, boxes(order(at))) {
            push_pairs(vec2(min(own, order(at)), max(own, order(at))));
        }
        at = end;
        node = at;
        is_inner = starts_node(at);
    }
}
