// One drifting layer of cumulus, which closes up into an overcast. It is flat, or with CLOUD_SLICES a slab.

uniform sampler2D noise;  // See `noise.py`.

const float CLOUD_REPEAT_M = 16000.0, CLOUD_BASE_M = 1300.0, CLOUD_DEPTH_M = 620.0;

// The layer curves down to the horizon with the earth.
float distance_to(float height_m, vec3 direction) {
    return 2.0 * height_m / (max(direction.y, 0.0) + sqrt(direction.y * direction.y + 0.0035));
}

vec2 cloud_uv(vec3 position) {
    return (position.xz + eye_place.zw) / CLOUD_REPEAT_M;
}

// Above 0 where there is cloud.
float thickness(float red) {
    return red - 1.0 + cloud * (1.0 + 0.25 * cloud * cloud);
}

// How much of a cloud in that direction shows through the air.
float cloud_clearness(vec3 direction) {
    float distance_m = distance_to(CLOUD_BASE_M, direction);
    return exp(-distance_m / 20000.0 - haze_pm * 250.0 / (max(direction.y, 0.0) + 0.03))
        * smoothstep(0.01, 0.09, direction.y);
}

// Blurred, as waves mirror it.
float cloud_over(vec3 direction) {
    float red = textureLod(noise, cloud_uv(direction * distance_to(CLOUD_BASE_M, direction)), 5.0).r;
    return smoothstep(-0.25, 0.25, thickness(red));
}

float cloud_shadow(vec3 position) {
    vec3 overhead = position + to_light.xyz * distance_to(CLOUD_BASE_M, to_light.xyz);
    return 0.75 * smoothstep(0.04, 0.2, thickness(textureLod(noise, cloud_uv(overhead), 1.0).r))
        * smoothstep(0.15, 0.4, to_light.y);
}

// Thin cloud is brighter towards the light.
float silver_lining(vec3 direction) {
    float nearness = pow(max(dot(direction, to_light.xyz), 1e-4), mix(12.0, 40.0, darkness));
    return 1.0 + nearness * min(mix(1.2, 20.0, darkness) * key_light.g, 1.2 + 2.0 * darkness);
}

#if CLOUD_SLICES == 1
// A flat layer is bent down much more, so that far clouds look like heaps and not like streaks.
vec3 on_layer(vec3 direction) {
    return direction * (1.9 * CLOUD_BASE_M / (max(direction.y, 0.0) + 0.22));
}

float flat_cover(float red) {
    return smoothstep(-0.01, 0.15, thickness(red));
}
#else
// `rise` is from 0 at the base to 1 at the top, and below 0 towards a light that has set.
// The heaps narrow upward, and are worn ragged by finer noise.
float heap(vec3 position, float rise, float blur) {
    vec2 place = cloud_uv(position);
    float inside = thickness(textureLod(noise, place, max(blur, 4.4 * sqrt(max(rise, 0.0)) - 0.6)).r)
        - 0.26 * rise * (0.3 + rise) - 0.1 * max(1.0 - 7.0 * rise, 0.0);
    if (inside < -0.1) return inside;
    // Two flat patterns that lean different ways add up to a solid one.
    float worn = textureLod(noise, place * 5.0 + rise * vec2(0.3, 0.1), blur + 1.8).r;
    worn += textureLod(noise, place.yx * 6.0 - rise * vec2(0.2, 0.3), blur + 1.8).r;
    return inside + 0.13 * (worn - 1.15);
}

// rgb: its light, multiplied by a: how much of the sky it hides. `dither` hides the slices.
vec4 clouds(vec3 direction, float dither) {
    float near_m = distance_to(CLOUD_BASE_M, direction), far_m = distance_to(CLOUD_BASE_M + CLOUD_DEPTH_M, direction);
    float step_m = (far_m - near_m) / float(CLOUD_SLICES), blur = max(log2(step_m / 60.0), 0.0);
    float lining = silver_lining(direction);
    vec4 sum = vec4(0.0);
    float before = -0.1;
    for (int slice = 0; slice < CLOUD_SLICES && sum.a < 0.98; slice++) {
        float rise = (float(slice) + 0.4 + 0.4 * dither) / float(CLOUD_SLICES);
        vec3 position = direction * mix(near_m, far_m, rise);
        float inside = heap(position, rise, blur);
        // The mean of what is above 0, were it to run straight from the last slice to this.
        float most = max(inside, before), least = min(inside, before);
        float density = least > 0.0 ? 0.5 * (most + least) : 0.5 * most * max(most, 0.0) / (most - least + 1e-6);
        before = inside;
        if (density > 0.0) {
            float behind = heap(position + to_light.xyz * 220.0, rise + 0.3 * to_light.y, blur + 1.0);
            float lit = exp(-9.0 * max(behind + 0.05, 0.0)) * (0.4 + 0.6 * min(3.0 * rise, 1.0));
            // An overcast glows through.
            lit = mix(lit, clamp(1.25 - 1.25 * behind, 0.0, 1.0), smoothstep(0.6, 0.95, cloud));
            float hides = (1.0 - exp(-density * min(step_m, 150.0) * 0.085)) * (1.0 - sum.a);
            sum += vec4(mix(cloud_shade.rgb, cloud_lit.rgb * lining, lit), 1.0) * hides;
        }
    }
    return sum / max(sum.a, 0.98) * step(0.0, direction.y);
}
#endif
