/** How the ray tracer's tree lies in kernel memory. Offsets are in 4-byte words, and both sides import them. */

/** A reference is the address of a record, which is a multiple of 16, plus its kind. */
export const KIND_BITS = 15;
export const NODE = 0;
/** Four triangles: a corner and two edges, axis by axis, then their numbers in the mesh. */
export const TRIANGLES = 1;
/** Four cells in a row of a tile. The address is that of their first node's x. */
export const CELLS = 2;
export const INSTANCE = 3;
/** Leads to something that is built when a ray first gets there. */
export const LINK = 4;
/** What a link leads to if there is nothing there. */
export const NOTHING = 5;

/** A node is four boxes (least x, greatest x, then y and z), and the reference of each. */
export const NODE_CHILDREN = 24;
export const NODE_WORDS = 28;

/** The most nodes in the tree of what a packet of rays may meet. */
export const SHORTLIST_NODES = 1024;

export const TRIANGLE_NUMBERS = 36;
export const TRIANGLE_WORDS = 40;

/** An instance is four columns of four words, the map into its content's space, and then these. */
export const INSTANCE_CONTENT = 16;
export const INSTANCE_OWNER = 17;
export const INSTANCE_WORDS = 20;

/** The target is 0 until it is built. */
export const LINK_TARGET = 0;
export const LINK_WORDS = 4;

/** After a ray's origin. Ground nearer than this is passed through, so that a shadow ray clears the facet that it leaves. */
export const RAY_SKIP = 3;
export const RAY_DIRECTION = 4;
/** Where the ray ends, in lengths of its direction. A hit shortens it. */
export const RAY_END = 7;
/** The place in the triangle or cell that was hit. */
export const RAY_U = 8;
export const RAY_V = 9;
/** A triangle's number, or the address of a cell. For a ray that waits, the address of the link. */
export const RAY_FACET = 10;
/** Of the innermost instance that was hit; 0 for a miss. */
export const RAY_OWNER = 11;
export const RAY_WORDS = 12;

/** A tile's mesh is planes of x, y and z. Its outer ring of cells is a skirt, which hides the cracks between tiles. */
export const MESH_CELLS = 64;
export const MESH_ROW = 68;
export const MESH_PLANE = MESH_ROW * (MESH_CELLS + 1);
/** 1 + 4 + 16 + 64 + 256 */
export const MESH_TREE_NODES = 341;
