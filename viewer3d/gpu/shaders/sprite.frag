// A lamp's lens and halo, or a puff lit from one side. The colour is multiplied by its alpha.

uniform sampler2D image;
in vec2 corner;
flat in vec4 lit;
flat in vec4 unlit;
flat in vec4 puff;
out vec4 colour;

void main() {
    vec4 texel = texture(image, (clamp(corner, -1.0, 1.0) + 1.0 + 2.0 * puff.xy) / 4.0);
    if (puff.x < 0.0) {
        float out_of_1 = length(corner);
        float lens = 1.0 - smoothstep(0.55, 1.15, out_of_1 / unlit.a);
        float fall = max(1.0 - out_of_1 / 0.9, 0.0);
        float halo = unlit.r * fall * fall * (0.35 + 1.3 * fall * fall);
        vec3 hot = mix(lit.rgb, vec3(1.0), lens * lens * (0.25 + 0.6 * lit.g));
        colour = vec4(hot * min(lens + halo, 1.0), min(lens + 0.4 * halo, 1.0)) * lit.a;
    } else {
        float sunny = clamp(0.5 + 0.75 * dot(texel.rg * 2.0 - 1.0, puff.zw), 0.0, 1.0);
        colour = vec4(mix(unlit.rgb, lit.rgb, sunny), 1.0) * texel.a * lit.a;
    }
}
