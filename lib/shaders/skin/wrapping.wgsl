import package::inputs::parameters;
import package::object::object;
import package::surface::{Surface, withCoordinates};

// Adaptation: where a point lies in a map that is wrapped round the head, with the nose at u = ½.
fn wrappedCoordinates(local: vec3f, height: f32) -> vec2f {
  // A point on the axis has no bearing, and counts as in front.
  let forward = select(local.z, 1.0, all(local.xz == vec2f()));
  return 0.5 + vec2f(atan2(local.x, forward) / radians(360.0), -local.y / height);
}

// Adaptation: the point as the field and the control map see it. Wrapped, they need no UVs.
fn onFaceMaps(surface: Surface) -> Surface {
  if parameters.wrapHeight <= 0.0 {
    return surface;
  }
  let inHead = (surface.position - object.origin) * object.axes - parameters.centre;
  return withCoordinates(surface, wrappedCoordinates(inHead, parameters.wrapHeight), vec2f(), vec2f());
}
