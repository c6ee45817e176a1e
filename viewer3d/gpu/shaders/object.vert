// Places, lights and hazes the vertices of every model. The name of its `Surface` is defined.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_normal;  // Bytes: the normal, and `extra`.
layout(location = 3) in vec4 in_row_x;
layout(location = 4) in vec4 in_row_y;
layout(location = 5) in vec4 in_row_z;

out vec2 uv;
out vec3 light;
out vec3 haze;
#ifdef TERRAIN
out vec2 detail_uv;
#endif
#ifdef WATER
out vec3 from_eye;
#endif

// As in `forests.py`.
const float TREE_WIDTH_STEP_M = 0.25;
const float THINNED_FROM_M = 500.0;

vec3 even_light() {
    return skylight.rgb + sunlight.rgb * (0.25 + 0.4 * max(to_sun.y, 0.0));
}

// `kind` is a `Lighting`.
vec3 lit(vec3 normal, float kind) {
    if (kind < 0.5) return daylight(normal);
    if (kind < 1.5) return vec3(1.0);
    if (kind < 2.5) return even_light();
    if (kind < 3.5) return 0.375 + 0.375 * even_light();
    return 0.5 * even_light();
}

void main() {
    vec4 local = vec4(in_position, 1.0);
    vec3 position = vec3(dot(in_row_x, local), dot(in_row_y, local), dot(in_row_z, local));
    vec3 normal = (in_normal.xyz - 128.0) / 127.0;
    uv = in_uv;
#if defined(TREES)
    // A tree's normal holds its brightness, its hue, and how much it grows or wanes where its wood is thinned.
    float thinned = smoothstep(0.55, 1.0, length(position.xz) / (THINNED_FROM_M * zenith.w));
    float width_m = in_normal.w * TREE_WIDTH_STEP_M * (1.0 + normal.z * thinned);
    // It faces the eye, not the screen, so that it holds still as the eye turns.
    position.xz += normalize(vec2(position.z, -position.x) + 1e-4) * (in_uv.x - 0.5) * width_m;
    light = even_light() * (1.0 + normal.x + normal.y * vec3(1.0, 0.2, -1.0));
#elif defined(TERRAIN)
    detail_uv = in_uv * in_normal.w;
    light = daylight(normal);
#else
    normal = vec3(dot(in_row_x.xyz, normal), dot(in_row_y.xyz, normal), dot(in_row_z.xyz, normal));
    light = lit(normalize(normal + 1e-6), in_normal.w);
#endif
    vec4 air = haze_at(position);
    haze = air.rgb;
#ifdef WATER
    from_eye = position;
    light = vec3(air.a);
#else
    light *= air.a;
#endif
    gl_Position = view_projection * vec4(position, 1.0);
}
