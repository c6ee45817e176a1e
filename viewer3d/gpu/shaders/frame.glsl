// What every shader knows about the frame. Positions are relative to the eye, and light is linear.
// `uniforms.py` reads the layout from here: one member a line, and the floats last, in fours.

layout(std140) uniform Frame {
    mat4 view_projection;
    vec4 eye_right;          // xyz: the screen's axes in the world. w: the tangent of half the view along each.
    vec4 eye_up;
    vec4 eye_place;          // xy: east and north within a repeat of the ground's patterns. zw: of the clouds'.
    vec4 ground_place;       // xy: where the eye is in `ground_map`. z: its height. w: maps per metre.
    vec4 to_light;           // This and the next eleven are explained in `sky.py`.
    vec4 key_light;
    vec4 from_above;
    vec4 from_below;
    vec4 from_sunward;
    vec4 to_sun;
    vec4 to_moon;
    vec4 sun_disc;
    vec4 cloud_lit;
    vec4 cloud_shade;
    vec4 haze_tint;
    vec4 star_axes[3];
    vec4 sun_bearing;        // Level, and of unit length.
    vec4 beams[12];          // For each: position and 1 / reach, direction and the tangent of its spread, colour.
    vec4 cascades[12];       // For each: three rows that take a position into it.
    vec4 drops_moved[2];     // Rain, then snow.
    vec4 drops_velocity[2];
    vec4 roof_place;         // xyz: the middle of `roof_map`. w: its radius.
    float beam_count;
    float cascade_count;
    float detail;            // How many times further than usual each level of detail lasts.
    float scenery_m;         // How far the scenery reaches,
    float horizon_m;         // and how far anything does.
    float haze_pm;
    float darkness;          // This and the next nine run from 0 to 1.
    float cloud;
    float wet;
    float lying_snow;
    float snow_share;        // Of the drops.
    float ripple;            // Time, which repeats.
    float tunnels;           // How dark they are drawn.
    float underground;       // The eye.
    float indoors;           // This pass is of a cab or a coach.
    float is_distant;        // This pass is of distant mountains.
    float dry_m;             // No drop is nearer.
    float height_px;         // Of the picture, which the renderer fills in.
    float unused_1;
    float unused_2;
};
