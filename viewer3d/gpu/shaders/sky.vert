// A dome behind everything else, whose rings are closest at the horizon. Its vertices are numbered, not stored.
#include clouds
#include quad

#if CLOUD_SLICES > 1
out vec3 ray;
#else
out vec2 uv;
out vec3 clear_colour;
out vec3 shade_colour;
out vec3 lit_colour;
out vec2 lean;  // A cloud is brighter where its thickness falls off this way.
#endif

void main() {
    int quad = gl_VertexID / 6;
    ivec2 corner = ivec2(quad % DOME_SIDES, quad / DOME_SIDES) + quad_corner();
    float bearing = 6.2831853 * float(corner.x % DOME_SIDES) / float(DOME_SIDES);
    float ring = float(corner.y - 2) / float(DOME_RINGS - 2);
    float altitude = corner.y == 0 ? -1.5707963 : corner.y == 1 ? -0.12 : 1.5707963 * ring * ring;
    vec3 direction = vec3(sin(bearing) * cos(altitude), sin(altitude), cos(bearing) * cos(altitude));
#if CLOUD_SLICES > 1
    ray = direction * 1000.0;
#else
    vec3 ray = on_layer(direction);
    vec3 sky = sky_colour(direction);
    float clearness = cloud_clearness(direction);
    uv = cloud_uv(ray);
    // Below the horizon is land too far off to draw. Darkening it keeps a pinhole in the scenery from sparkling.
    clear_colour = tone(corner.y == 0 ? from_below.rgb : sky);
    shade_colour = tone(mix(sky, cloud_shade.rgb, clearness));
    lit_colour = tone(mix(sky, cloud_lit.rgb * silver_lining(direction), clearness));
    if (corner.y == 0) shade_colour = lit_colour = clear_colour;
    lean = (0.5 * to_light.xz - 0.85 * direction.xz) * (1.0 - 0.6 * cloud * cloud);
#endif
    gl_Position = view_projection * vec4(ray, 1.0);
    gl_Position.z = 0.5 * gl_Position.w;
}
