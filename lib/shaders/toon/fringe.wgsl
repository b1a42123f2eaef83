import package::inputs::parameters;
import package::light::light;
import package::surface::Surface;
import package::targets::Targets;
import package::vectors::flattened;
import package::view::view;

// Adaptation: the fringe's copy moves across the screen, away from the light and down.
fn fringeOffset(surface: Surface) -> vec3f {
  let fringeShift = -flattened(light.direction, view.backward) * parameters.lightOffset - view.up * parameters.drop;
  return surface.position + fringeShift;
}

// Evidence: the first of the fringe's draws writes a shadow value, and nothing else.
fn fringeShadow(surface: Surface) -> Targets {
  let stampedShadow = parameters.shadowValue;
  return Targets(vec4f(), vec4f(0.0, 0.0, stampedShadow, 0.0), vec4f(), vec4f());
}

// Adaptation: a stamp has no colour.
fn noColor(surface: Surface) -> vec3f {
  return vec3f();
}
