// Flattens a Gaussian onto the screen. One that cannot be seen touches no tiles.

// A variance in pixels that every splat gains, so that none falls between them.
const BLUR = 0.3;

fn project(gaussian: Gaussian) -> Splat {
    var splat: Splat;
    let clip = camera * vec4(gaussian.position, 1.0);
    // The squared distance, in standard deviations, at which it fades to one level in 255.
    let fade = 2.0 * log(255.0 * max(gaussian.opacity, 1e-9));
    if clip.z <= 0.0 || fade <= 0.0 { return splat; }

    // How pixels move with the world at the centre. Far off screen that would smear the splat.
    let to_pixels = vec2(0.5, -0.5) * side;
    let rows = transpose(camera);
    let slope = clamp(clip.xy / clip.w, vec2(-1.3), vec2(1.3));
    let right = (rows[0].xyz - slope.x * rows[3].xyz) * to_pixels.x / clip.w;
    let down = (rows[1].xyz - slope.y * rows[3].xyz) * to_pixels.y / clip.w;
    let u = gaussian.scale * unrotated(right, gaussian.rotation);
    let v = gaussian.scale * unrotated(down, gaussian.rotation);

    let variance = vec2(dot(u, u), dot(v, v)) + BLUR;
    // As a sum of squares, since xx yy - xy xy cancels to nothing for a long, thin splat.
    let area = cross(u, v);
    let det = dot(area, area) + BLUR * (variance.x + variance.y - BLUR);
    splat.conic = vec3(variance.y, -dot(u, v), variance.x) / det;
    splat.centre = clip.xy / clip.w * to_pixels + 0.5 * side;
    splat.depth = clip.w;
    splat.opacity = gaussian.opacity;

    let reach = sqrt(fade * variance);
    let across = ceil(side / tile);
    let low = vec2u(clamp(floor((splat.centre - reach) / tile), vec2(0.0), vec2(across)));
    let size = vec2u(clamp(ceil((splat.centre + reach) / tile), vec2(0.0), vec2(across))) - low;
    splat.corner = low.y * u32(across) + low.x;
    splat.tiles = select(0u, size.x | (size.y << 16u), all(size > vec2(0u)));
    return splat;
}

// `v` along the axes of something that the quaternion `q` has turned.
fn unrotated(v: vec3f, q: vec4f) -> vec3f {
    return v + 2.0 * cross(q.yzw, cross(q.yzw, v) - q.x * v);
}
