import package::inputs::parameters;
import package::object::object;
import package::surface::{Surface, withCoordinates};

// Adaptation: where a point lies in a map that is wrapped round the head, with the nose at u = ½.
fn wrappedCoordinates(local: vec3f, height: f32) -> vec2f {
  // A point on the axis has no bearing, and counts as in front.
  let forward = select(local.z, 1.0, all(local.xz == vec2f()));
  return 0.5 + vec2f(atan2(local.x, forward) / radians(360.0), -local.y / height);
}

// Adaptation: the point as a map of this height round the head sees it. At 0 the map is on the UVs.
fn onFaceMap(surface: Surface, height: f32) -> Surface {
  if height <= 0.0 {
    return surface;
  }
  let inHead = (surface.position - object.origin) * object.axes - parameters.centre;
  return withCoordinates(surface, wrappedCoordinates(inHead, height), vec2f(), vec2f());
}
