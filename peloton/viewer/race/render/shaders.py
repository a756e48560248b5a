"""The programs that paint each `Finish`. In software every operation on a pixel counts."""

from peloton.viewer.race.render.meshes import (
    PLOT_M,
    PLOT_SWAY,
    PLOT_TURN,
    PLOT_WAVES_M,
    SKYLIGHT,
    SUN,
    SUNLIGHT,
    Finish,
)

_COMMON = f"""#version 330 core
uniform mat4 projection;
uniform vec4 mesh;  // where its origin is from the eye, and its reach
uniform vec4 air;  // the colour of the haze, and how much of it a metre holds
uniform vec4 now;  // the eye's east and north, the clock, and how wet it is
const vec3 SUN = vec3{tuple(SUN.tolist())}, SKYLIGHT = vec3{SKYLIGHT}, SUNLIGHT = vec3{SUNLIGHT};
const float PLOT = {PLOT_M}, SWAY = {PLOT_SWAY};
const vec2 TURN = vec2{PLOT_TURN.real, PLOT_TURN.imag}, WAVES = vec2{PLOT_WAVES_M};

float haze_at(vec3 place) {{ return 1.0 - exp2(-1.44 * air.w * length(place)); }}
vec3 dulled(vec3 colour) {{
    vec3 grey = vec3(0.27, 0.29, 0.31) * (colour.r + colour.g + colour.b);
    return mix(colour, grey, 0.3 * now.w) * (1.0 - 0.14 * now.w);
}}
float chance(vec2 cell) {{
    vec2 mixed = fract(cell * vec2(0.3183, 0.3679) + 0.137) * 17.0;
    return fract(mixed.x * mixed.y * (mixed.x + mixed.y));
}}
"""
_SLIDING = """layout(location = 0) in vec3 near;
layout(location = 1) in vec3 far;
layout(location = 2) in vec4 near_colour;
layout(location = 3) in vec4 far_colour;
vec3 place;
vec4 colour;
void slide() {
    float share = smoothstep(0.72, 0.98, length(near + mesh.xyz) / mesh.w);
    place = mix(near, far, share) + mesh.xyz;
    colour = mix(near_colour, far_colour, share);
}
"""
_PLAIN = "in vec4 paint; out vec4 pixel; void main() { pixel = paint; }"

_SOLID = """flat out vec4 paint;
void main() {
    slide();
    float wave = abs(fract(1.7 * now.z + dot(near, vec3(0.53, 0.47, 0.2))) - 0.5) - 0.25;
    gl_Position = projection * vec4(place + colour.a * wave * vec3(0.3, 0.3, 0.35), 1.0);
    paint = vec4(mix(dulled(colour.rgb), air.rgb, haze_at(place)), 1.0);
}"""
# It is moved toward the eye, so that the facets under it do not show through
_DECAL = """out vec4 paint;
void main() {
    slide();
    gl_Position = projection * vec4(place * max(0.992 - 0.9 / length(place), 0.5), 1.0);
    paint = vec4(mix(dulled(colour.rgb), air.rgb, haze_at(place)), 1.0) * colour.a;
}"""
_SKY = """out vec4 paint;
void main() { gl_Position = (projection * vec4(near, 0.0)).xyww; paint = near_colour; }"""

_GROUND = """out vec4 paint;
void main() {
    slide();
    gl_Position = projection * vec4(place, 1.0);
    paint = vec4(mix(dulled(colour.rgb), air.rgb, haze_at(place)), 1.0);
}"""
# A crop is a factor on the colour of the grass
_FIELDS = (
    """out vec4 paint;
out vec3 plot;
void main() {
    slide();
    gl_Position = projection * vec4(place, 1.0);
    vec2 world = place.xy + now.xy, sway = sin(world / WAVES);
    plot = vec3(mat2(TURN, -TURN.y, TURN.x) * world / PLOT + SWAY * sway.yx, haze_at(place));
    paint = vec4(dulled(colour.rgb) * (1.0 - plot.z), 30.0 * colour.a - 15.0);
}""",
    """in vec4 paint;
in vec3 plot;
out vec4 pixel;
void main() {
    float row = floor(plot.y), blur = fwidth(plot.y), shift = fract(0.618 * row);
    float along = plot.x * (0.6 + shift), crop = fract(floor(along) * (0.21 + 0.5 * shift) + 7.0 * shift);
    vec3 field = crop < 0.25 ? vec3(0.5, 0.1, 0.42) : crop < 0.32 ? vec3(0.2, -0.2, 0.3)
        : crop * vec3(0.6, 0.34, 0.5) - vec3(0.38, 0.24, 0.28);
    field += (abs(fract(44.0 * plot.y) - 0.5) - 0.25) * max(0.2 - 32.0 * blur, 0.0);
    float inside = (0.49 - abs(plot.y - row - 0.5)) / blur, farmed = clamp(min(paint.a, inside), 0.0, 1.0);
    pixel = vec4(paint.rgb + paint.rgb * field * farmed + air.rgb * plot.z, 1.0);
}""",
)
_ROAD = (
    """layout(location = 0) in vec3 near;
layout(location = 1) in vec4 lane_in;
layout(location = 2) in vec4 colour;
out vec4 lane;
out float sheen;
flat out vec4 paving;
void main() {
    vec3 place = near + mesh.xyz;
    gl_Position = projection * vec4(place, 1.0);
    lane = vec4(lane_in.xyz, haze_at(place));
    sheen = (0.1 + 0.4 * now.w) * pow(1.0 - abs(normalize(place).z), 6.0);
    paving = vec4(colour.rgb * (1.0 - 0.42 * now.w), lane_in.w);
}""",
    """in vec4 lane;
in float sheen;
flat in vec4 paving;
out vec4 pixel;
float stripe(float off, float half_width, float blur) {
    return clamp((half_width - abs(off)) / blur + 0.5, 0.0, min(2.0 * half_width / blur, 1.0));
}
void main() {
    float blur = fwidth(lane.x), inside = lane.z - abs(lane.x);
    bool smooth_road = paving.a < 0.5, cobbled = abs(paving.a - 1.0) < 0.5;
    vec2 stones = lane.xy * (cobbled ? vec2(4.5, 6.0) : vec2(22.0, 9.0));
    stones.x += 0.5 * floor(stones.y);
    vec2 joint = abs(fract(stones) - 0.5);
    float grain = (chance(floor(stones)) - 0.5) * (smooth_road ? 0.07 : 0.3)
        - (cobbled && max(joint.x, joint.y) > 0.41 ? 0.25 : 0.0);
    float worn = abs(fract(0.58 * lane.x) - 0.5) * 0.09;
    float sharp = clamp(1.3 - 14.0 * max(blur, 0.3 * fwidth(lane.y)), 0.0, 1.0);
    vec3 colour = paving.rgb * (0.98 + worn + grain * sharp);
    float dashed = lane.z > 2.6 && fract(0.1 * lane.y) < 0.3 ? stripe(lane.x, 0.06, blur) : 0.0;
    float painted = smooth_road ? dashed + stripe(inside - 0.18, 0.06, blur) : 0.0;
    colour = mix(colour, vec3(0.93, 0.93, 0.9), 0.9 * painted);
    colour = mix(colour, vec3(0.64, 0.62, 0.5), clamp(0.5 - inside / blur, 0.0, 1.0));
    pixel = vec4(mix(colour, air.rgb, max(lane.w, sheen)), 1.0);
}""",
)
_SKINNED = """layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
"""
_FIGURE = (
    """flat out vec3 cloth;
out vec4 light;
void main() {
    gl_Position = projection * vec4(place + mesh.xyz, 1.0);
    vec3 facing = normalize(normal), toward = -normalize(place + mesh.xyz);
    float sunny = max(dot(facing, SUN), 0.0) * (1.0 - 0.5 * now.w), front = dot(facing, toward);
    float gloss = pow(max(dot(facing, normalize(SUN + toward)), 0.0), 14.0);
    light = vec4(SKYLIGHT.ggb * (0.8 + 0.24 * facing.z + 0.3 * front) + SUNLIGHT * 0.8 * sunny, 0.11 * gloss);
    cloth = colour.rgb;
}""",
    """flat in vec3 cloth;
in vec4 light;
out vec4 pixel;
void main() { pixel = vec4(cloth * light.rgb + light.a, 1.0); }""",
)
_SHADOW = """flat out vec4 paint;
void main() { gl_Position = projection * vec4(place + mesh.xyz, 1.0); paint = colour; }"""

# The vertex and the fragment shader of each finish
SHADERS = {
    finish: (_COMMON + vertex, _COMMON + fragment)
    for finish, (vertex, fragment) in {
        Finish.SOLID: (_SLIDING + _SOLID, "flat " + _PLAIN),
        Finish.ROAD: _ROAD,
        Finish.GROUND: (_SLIDING + _GROUND, _PLAIN),
        Finish.FIELDS: (_SLIDING + _FIELDS[0], _FIELDS[1]),
        Finish.SKY: (_SLIDING + _SKY, _PLAIN),
        Finish.DECAL: (_SLIDING + _DECAL, _PLAIN),
        Finish.SHADOW: (_SKINNED + _SHADOW, "flat " + _PLAIN),
        Finish.FIGURE: (_SKINNED + _FIGURE[0], _FIGURE[1]),
    }.items()
}
