// The textures that a frame draws for itself, and that materials then read like any slot's.

/** `shadow` has every caster. `groundShadow` has the character alone, for a baked world. */
export const SHADOW_SOURCES = ["shadow", "groundShadow"] as const;
export type ShadowSource = typeof SHADOW_SOURCES[number];

/** The G-buffer, in the order of the shaders' `Targets`. */
export const TARGETS = {
  rt0: { format: "rgba16float", words: 2 },
  rt1: { format: "rgba8unorm", words: 1 },
  rt2: { format: "rgba8unorm", words: 1 },
  rt3: { format: "rgba8unorm", words: 1 },
} as const;
export type TargetName = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as TargetName[];

export const DRAWN_SLOTS: readonly string[] = [...SHADOW_SOURCES, ...TARGET_NAMES];

export function isShadowSource(slot: string): slot is ShadowSource {
  return (SHADOW_SOURCES as readonly string[]).includes(slot);
}

const TARGET_MAPS = new Set(TARGET_NAMES.map((name) => `${name}Map`));

/** Whether a name in the WGSL is one of the G-buffer's textures. */
export function isTargetMap(resource: string): boolean {
  return TARGET_MAPS.has(resource);
}
