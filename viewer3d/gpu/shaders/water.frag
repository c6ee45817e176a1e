// Rippled water, which mirrors the sky by Fresnel's law and glints in the sun or moon.
#include materials
#include clouds
#ifdef PER_PIXEL
#include shadows
#endif

uniform sampler2D image;
in vec2 uv;
in vec3 position;
out vec4 colour;

vec2 slope(float repeat_m, vec2 repeats_moved) {
    return texture(noise, (position.xz + eye_place.xy) / repeat_m + ripple * repeats_moved).gb - 0.5;
}

void main() {
    vec3 to_eye = -normalize(position);
    vec2 tilt = slope(GROUND_REPEAT_M / 64.0, vec2(6.0, 3.0)) + slope(GROUND_REPEAT_M / 151.0, vec2(-7.0, 9.0));
    vec3 normal = normalize(vec3(tilt * (0.2 + 0.15 * wet), 1.0).xzy);
    vec3 mirrored = reflect(-to_eye, normal);
    // The waves that lean towards the eye are those it sees most of.
    mirrored = normalize(vec3(mirrored.x, abs(mirrored.y) + 0.06, mirrored.z));
    vec3 sky = sky_colour(mirrored), body = vec3(0.022, 0.045, 0.048);
    float sunlit = 1.0;
#ifdef PER_PIXEL
    sky = mix(sky, mix(cloud_shade.rgb, cloud_lit.rgb, 0.5), 0.55 * cloud_over(mirrored));
    body = mix(body, linear(texture(image, uv).rgb), 0.25);
    sunlit = unshadowed(position, UP) * (1.0 - cloud_shadow(position));
#endif
    float fresnel = 0.03 + 0.72 * pow(1.0 - clamp(dot(normal, to_eye), 0.0, 0.999), 4.0);
    float aligned = max(dot(mirrored, to_light.xyz), 1e-4);
    vec3 glint = key_light.rgb * sunlit * (6.0 * pow(aligned, 500.0) + 0.25 * pow(aligned, 40.0)) * (0.15 + fresnel);
    vec4 air = haze_at(position);
    colour = vec4(tone((mix(body * light_on(NORMAL, UP, to_eye, sunlit), sky, fresnel) + glint) * air.a + air.rgb),
        1.0);
}
