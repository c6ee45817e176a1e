// Quads whose vertices are numbered, not stored: six to each, as two triangles.

// 0 or 1 each way, from one bit for each vertex. Mesa would upload a constant array at every draw.
ivec2 quad_corner() {
    return (ivec2(0x34, 0x16) >> (gl_VertexID % 6)) & 1;
}
