import package::geometry::{attributes, cornersOf, undisplaced, Vertex, vertices};
import package::vectors::{flattened, unitOr};
import package::view::view;

// Perspective-correct weights of a triangle's corners, and their change for one pixel's step.
struct Barycentrics {
  weights: vec3f,
  dx: vec3f,
  dy: vec3f,
}

// All that a material knows of the point it shades. Directions are unit and in world space.
struct Surface {
  position: vec3f,
  // The frame is turned over on a back face.
  normal: vec3f,
  tangent: vec3f,
  bitangent: vec3f,
  // −1 where the UVs are mirrored, and 1 elsewhere.
  handedness: f32,
  // −1 on a back face, and 1 on a front one.
  facing: f32,
  // Towards the eye.
  view: vec3f,
  color: vec4f,
  // Set 0 is in xy and set 1 in zw.
  uv: vec4f,
  uvDx: vec4f,
  uvDy: vec4f,
  // The position's change over the same steps.
  positionDx: vec3f,
  positionDy: vec3f,
  // In the frame, from its top left.
  pixel: vec2f,
}

// Adaptation: the same point, for lookups at computed coordinates through either UV set.
fn withCoordinates(surface: Surface, uv: vec2f, dx: vec2f, dy: vec2f) -> Surface {
  var moved = surface;
  moved.uv = uv.xyxy;
  moved.uvDx = dx.xyxy;
  moved.uvDy = dy.xyxy;
  return moved;
}

fn clipPosition(vertex: u32) -> vec4f {
  return view.worldToClip * vec4f(vertices[vertex].position, 1.0);
}

// Where the ray through a pixel position meets a triangle. Working in homogeneous coordinates
// serves any projection, and triangles that pass behind the eye.
fn barycentricsAt(triangle: u32, pixel: vec2f) -> Barycentrics {
  let corners = cornersOf(triangle);
  let a = clipPosition(corners.x);
  let b = clipPosition(corners.y);
  let c = clipPosition(corners.z);
  let pixelStep = vec2f(2.0, -2.0) / view.size;
  let ray = (pixel - 0.5 * view.size) * pixelStep;
  let w = vec3f(a.w, b.w, c.w);
  let x = vec3f(a.x, b.x, c.x) - ray.x * w;
  let y = vec3f(a.y, b.y, c.y) - ray.y * w;

  let areas = cross(x, y);
  let total = areas.x + areas.y + areas.z;
  // The rasteriser snaps corners to a grid, so it can cover a pixel with a triangle seen edge-on,
  // or one that the exact ray just misses. Such a pixel takes the nearest point inside.
  if abs(total) < 1e-30 {
    return Barycentrics(vec3f(1.0 / 3.0), vec3f(), vec3f());
  }
  let exact = areas / total;
  let inside = max(exact, vec3f());

  let areasDx = pixelStep.x * cross(y, w);
  let areasDy = pixelStep.y * cross(w, x);
  let weights = inside / (inside.x + inside.y + inside.z);
  return Barycentrics(
    weights,
    (areasDx - weights * (areasDx.x + areasDx.y + areasDx.z)) / total,
    (areasDy - weights * (areasDy.x + areasDy.y + areasDy.z)) / total,
  );
}

// The pixel position of a point on a triangle, with its clip w. It is behind the eye if w < 0.
fn pixelOf(triangle: u32, weights: vec3f) -> vec3f {
  let corners = cornersOf(triangle);
  let clip = mat3x4f(clipPosition(corners.x), clipPosition(corners.y), clipPosition(corners.z)) * weights;
  return vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size, clip.w);
}

fn uvSetsOf(vertex: u32) -> vec4f {
  return vec4f(attributes[vertex].uv0, attributes[vertex].uv1);
}

fn surfaceFrom(at: Vertex, facing: f32, color: vec4f, uv: vec4f, uvSteps: mat2x4f, positionSteps: mat2x3f, pixel: vec2f) -> Surface {
  let normal = unitOr(at.normal, view.backward);
  let tangent = unitOr(flattened(at.tangent.xyz, normal), vec3f());
  let handedness = select(1.0, -1.0, at.tangent.w < 0.0);
  return Surface(
    at.position,
    facing * normal,
    facing * tangent,
    facing * handedness * cross(normal, tangent),
    handedness,
    facing,
    unitOr(view.eye - at.position, view.backward),
    color,
    uv,
    uvSteps[0],
    uvSteps[1],
    positionSteps[0],
    positionSteps[1],
    pixel,
  );
}

// A face is a side of a triangle: twice its index, plus one for the back.
fn surfaceAt(face: u32, pixel: vec2f) -> Surface {
  let corners = cornersOf(face >> 1u);
  let at = barycentricsAt(face >> 1u, pixel);
  let a = vertices[corners.x];
  let b = vertices[corners.y];
  let c = vertices[corners.z];
  let blended = Vertex(
    mat3x3f(a.position, b.position, c.position) * at.weights,
    mat3x3f(a.normal, b.normal, c.normal) * at.weights,
    mat3x4f(a.tangent, b.tangent, c.tangent) * at.weights,
  );
  let colors = mat3x4f(attributes[corners.x].color, attributes[corners.y].color, attributes[corners.z].color);
  // Differences from one corner keep their digits when coordinates are far from zero.
  let origin = uvSetsOf(corners.x);
  let edges = mat2x4f(uvSetsOf(corners.y) - origin, uvSetsOf(corners.z) - origin);
  let steps = mat2x2f(at.dx.yz, at.dy.yz) * view.footprint;
  return surfaceFrom(
    blended,
    select(1.0, -1.0, (face & 1u) == 1u),
    colors * at.weights,
    origin + edges * at.weights.yz,
    edges * steps,
    mat2x3f(b.position - a.position, c.position - a.position) * steps,
    pixel,
  );
}

// A vertex has no footprint, so its lookups read the first mip.
fn surfaceAtVertex(vertex: u32) -> Surface {
  return surfaceFrom(undisplaced[vertex], 1.0, attributes[vertex].color, uvSetsOf(vertex), mat2x4f(), mat2x3f(), vec2f());
}

// The corner of a face that weighs most at a pixel position.
fn nearestCorner(face: u32, pixel: vec2f) -> u32 {
  let corners = cornersOf(face >> 1u);
  let weights = barycentricsAt(face >> 1u, pixel).weights;
  return select(select(corners.z, corners.y, weights.y >= weights.z), corners.x, weights.x >= max(weights.y, weights.z));
}
