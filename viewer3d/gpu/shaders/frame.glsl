// What every shader knows about the frame. The layout is that of `View.uniforms`. Positions are relative to the eye.

layout(std140) uniform Frame {
    mat4 view_projection;
    vec4 eye_right;    // xyz: the screen's axes in the world. w: the tangent of half the field of view along each.
    vec4 eye_up;
    vec4 eye_forward;  // w: how far the scenery reaches, in metres.
    vec4 to_sun;       // w: the fraction of the sky that is cloud.
    vec4 sunlight;     // w: haze per metre.
    vec4 skylight;     // w: how far the clouds have drifted, in repeats of their texture.
    vec4 zenith;       // w: how many times further than usual each level of detail lasts.
    vec4 horizon;
};

// The clear sky, which is also the colour of the haze in that direction.
vec3 sky_colour(vec3 direction) {
    float low = 1.0 - clamp(direction.y, 0.0, 1.0);
    low *= low;
    float sunward = max(dot(direction, to_sun.xyz), 0.0);
    sunward *= sunward;
    sunward *= sunward;
    return mix(zenith.rgb, horizon.rgb, low * low) + sunlight.rgb * (0.22 * sunward * sunward);
}

// rgb: the light that haze adds. a: how much of the surface shows through, which is none where the scenery ends.
vec4 haze_at(vec3 position) {
    float distance_m = max(length(position), 0.01);
    float clear = exp(-distance_m * sunlight.w) * (1.0 - smoothstep(0.78, 1.0, distance_m / eye_forward.w));
    return vec4(sky_colour(position / distance_m) * (1.0 - clear), clear);
}

vec3 daylight(vec3 normal) {
    return skylight.rgb * (0.85 + 0.15 * normal.y) + sunlight.rgb * max(dot(normal, to_sun.xyz), 0.0);
}
