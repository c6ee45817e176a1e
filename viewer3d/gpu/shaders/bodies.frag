// The light of the sun, the moon or a star, to be screened over the sky.
#include clouds

in vec2 corner;
in vec3 ray;
flat in int body;
flat in vec3 shine;
out vec4 colour;

vec3 moon(float out_by, float disc) {
    vec3 normal = vec3(corner, sqrt(max(1.0 - out_by * out_by, 0.0)));
    float seas = 1.0 - 0.3 * smoothstep(0.4, 0.7, textureLod(noise, corner * 0.05 + 0.37, 1.5).r);
    float halo = 0.3 * darkness * (0.5 + 0.5 * shine.z) * pow(max(1.0 - out_by / 9.0, 0.0), 3.0);
    vec3 face = vec3(1.0, 0.97, 0.88) * seas * smoothstep(-0.03, 0.12, dot(normal, shine));
    return face * disc * mix(0.5, 1.0, darkness) + vec3(0.6, 0.72, 1.0) * halo * (1.0 - 0.7 * disc);
}

void main() {
    vec3 direction = normalize(ray);
    float out_by = length(corner), disc = 1.0 - smoothstep(0.88, 1.06, out_by);
    float glare = pow(max(1.0 - out_by / 14.0, 0.0), 2.0) * 1.5 / (1.0 + 0.45 * out_by);
    vec3 light = body == 0 ? sun_disc.rgb * (4.0 * disc + 0.8 * glare) : body == 1 ? moon(out_by, disc) : shine
        * max(1.0 - out_by, 0.0);
#if CLOUD_SLICES > 1
    float cover = clouds(direction, 0.5).a;
#else
    float cover = flat_cover(textureLod(noise, cloud_uv(on_layer(direction)), 0.0).r);
#endif
    // The sun and moon burn through far clouds that hide the stars.
    float through = exp(-haze_pm * 250.0 / (max(direction.y, 0.0) + 0.03));
    if (body < 2) cover *= 0.97 * smoothstep(0.0, 0.6, cloud_clearness(direction));
    colour = vec4(min(light * (1.0 - cover) * through * smoothstep(-0.004, 0.002, direction.y), 1.0), 1.0);
}
