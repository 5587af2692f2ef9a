// A Gaussian's colour as the camera sees it, from real spherical harmonics of degree 3 at most.

fn shade(index: u32) -> vec3f {
    // The camera looks at the origin.
    let sight = transpose(camera)[3];
    let d = normalize(gaussians(index).position + sight.w * sight.xyz);
    let s = d * d;
    var basis = array(
        0.2820948,

        -0.4886025 * d.y,
        0.4886025 * d.z,
        -0.4886025 * d.x,

        1.0925484 * d.x * d.y,
        -1.0925484 * d.y * d.z,
        0.3153916 * (3.0 * s.z - 1.0),
        -1.0925484 * d.x * d.z,
        0.5462742 * (s.x - s.y),

        -0.5900436 * d.y * (3.0 * s.x - s.y),
        2.8906114 * d.x * d.y * d.z,
        -0.4570458 * d.y * (5.0 * s.z - 1.0),
        0.3731763 * d.z * (5.0 * s.z - 3.0),
        -0.4570458 * d.x * (5.0 * s.z - 1.0),
        1.4453057 * d.z * (s.x - s.y),
        -0.5900436 * d.x * (s.x - 3.0 * s.y),
    );
    var colour = vec3(0.5);
    for (var k = 0u; k < terms; k++) {
        colour += basis[k] * harmonics(index * terms + k);
    }
    return max(colour, vec3(0.0));
}
