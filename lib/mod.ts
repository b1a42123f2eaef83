/**
 * Twinshade: change one term of a character's shading on identical inputs, check the GPU against a
 * CPU twin, and export the figures.
 *
 * @module
 */

export type { Animation } from "./assets/animation.ts";
export { bindTexture, type Mapping, type TextureBinding } from "./assets/binding.ts";
export type { ColorTarget } from "./assets/color_target.ts";
export {
  decodeTexture,
  encodeTexture,
  readTexture,
  type ReadTextureOptions,
  writeTexture,
} from "./assets/files/texture_file.ts";
export {
  bakeGradient,
  EYE_GRADIENTS,
  gradientOf,
  type GradientOptions,
  type Stops,
} from "./assets/gradient.ts";
export type { FloatImage, Image } from "./assets/image.ts";
export { completeMesh, type PartialMesh } from "./assets/mesh.ts";

export {
  type Mesh,
  type Model,
  type ModelMaterial,
  type ModelNode,
  modelOf,
  type PartialModel,
  type Quaternion,
  type Vec3,
} from "./assets/model.ts";
export { cubeFromPanorama, type PanoramaOptions } from "./assets/panorama.ts";
export { prefilterCube, type PrefilterOptions } from "./assets/prefilter.ts";
export { decodeProbes, encodeProbes, type Probe, readProbes, type Rows } from "./assets/probes.ts";
export { type Sampler, SAMPLER_DEFAULTS } from "./assets/sampler.ts";
export type { ColorSpace } from "./assets/srgb.ts";
export type { TextureFormat } from "./assets/texels/formats.ts";
export { describeTexture, type Level, type Texture, type TextureKind } from "./assets/texture.ts";
export {
  convertTexture,
  generateMips,
  type SliceOptions,
  sliceTexture,
  stackTextures,
  texelsOf,
  textureOf,
  type TextureOptions,
} from "./assets/texture_tools.ts";
export type { ChartOptions } from "./figures/chart.ts";
export type { ComparisonCropOptions } from "./figures/comparison_crops.ts";
export { contactSheet, type ContactSheetOptions } from "./figures/contact_sheet.ts";
export type { CropOptions } from "./figures/crops.ts";
export { percent } from "./figures/markup.ts";
export type { ColorDomain, Figure } from "./figures/figure.ts";
export type { FrameFigureOptions } from "./figures/frame_figure.ts";
export type { GalleryOptions } from "./figures/gallery.ts";
export type { Manifest } from "./figures/set/manifest.ts";
export type { Table } from "./figures/tables.ts";
export type { TermFigureOptions } from "./figures/term_figure.ts";
export type { AnimationOptions, TurnOptions } from "./notebook/animate.ts";
export type { CapturedFrame } from "./notebook/captured_frame.ts";
export type { Difference } from "./notebook/difference.ts";
export type { Diagnosis, Factorial, Fit } from "./notebook/findings.ts";
export type { Divergence } from "./notebook/divergence.ts";
export type { ExportOptions } from "./notebook/export.ts";
export type { Frame } from "./notebook/frame.ts";
export { type Lab, openLab, type SampleOptions } from "./notebook/lab.ts";
export type { LiveOptions } from "./notebook/live/state.ts";
export type { LiveView } from "./notebook/live/view.ts";
export type { Result } from "./notebook/result.ts";
export type { Shader } from "./notebook/shader.ts";
export type { TermFilter, TermRow } from "./notebook/term_list.ts";
export type { ExperimentSides, Truth } from "./notebook/sides.ts";
export type { TableRow } from "./notebook/table_rows.ts";
export type { GpuOptions } from "./render/gpu.ts";
export { applyChanges } from "./scene/apply.ts";
export type { Camera, Size } from "./scene/camera.ts";
export {
  type Change,
  change,
  type PaletteOptions,
  type TermOptions,
  type TextureChangeOptions,
} from "./scene/change.ts";
export type { Display } from "./scene/display.ts";
export type { PartOptions } from "./scene/edit.ts";
export type { EyeChoice } from "./scene/eye_choice.ts";
export { FAMILIES } from "./scene/families/mod.ts";
export type { Light } from "./scene/light.ts";
export type { LocalLight } from "./scene/local_lights.ts";
export type { Material, Parameter } from "./scene/material.ts";
export type { LoadOptions } from "./scene/material_file/load.ts";
export type { SaveOptions } from "./scene/material_file/save.ts";
export type { MaterialFile } from "./scene/material_file/schema.ts";
export type { Outline, Redraw } from "./scene/copies.ts";
export type { MaterialOptions } from "./scene/own_material.ts";
export { type Convention, type Palette, paletteOf } from "./scene/palette.ts";
export type { Part } from "./scene/parts.ts";
export type { Pose } from "./scene/pose.ts";
export type { Posing } from "./scene/posing.ts";
export { ProbeField, type ProbeFieldOptions } from "./scene/probe_field.ts";
export { type Path, type WalkOptions, walkProbes, type WalkStep } from "./scene/probe_walk.ts";
export type { RenderState } from "./scene/render_state.ts";
export { type Rig, type Scene, sceneOf, type SceneOptions } from "./scene/scene.ts";
export type { Target } from "./scene/target.ts";
export type { LandingRow } from "./study/capture/capture.ts";
export type { CaptureFiles } from "./study/capture/capture_files.ts";
export type { CorrespondenceRow } from "./study/capture/correspondence.ts";
export type { PlantOptions } from "./study/capture/plant.ts";
export type { DiagnosisPlan, SuspectRow } from "./study/diagnosis.ts";
export type { FactorialPlan, InteractionRow, RunRow, ShareRow } from "./study/factorial.ts";
export type { FitPlan, FitRow } from "./study/fit.ts";
export type { FreeParameter } from "./study/free_parameters.ts";
export type { MeasuredOptions, MeasuredPoints } from "./study/measured_points.ts";
export type { ResidualRow } from "./study/trial.ts";
export { aq, Plot } from "./support/libraries.ts";
export { bootstrapMean, type BootstrapOptions, type Interval } from "./support/statistics.ts";
export type { Supervision } from "./support/supervision.ts";
export type { Precision } from "./twin/code.ts";
export type { Pixel } from "./twin/pixel_set.ts";
export type { CarryRow } from "./study/carry.ts";
export type { DivergenceOptions } from "./study/divergence/divergence.ts";
export type { DivergenceRow, DivergenceSummaryRow, Verdict } from "./study/divergence/rows.ts";
export { degreesBetween, type DriftOptions, type DriftRow } from "./study/drift.ts";
export type { PointRow, SummaryRow } from "./study/experiment.ts";
export type { HistoryRow } from "./study/history.ts";
export type { LookupQuery, LookupRow, PointLookupRow } from "./study/lookups.ts";
export type { Patch } from "./study/patch.ts";
export type { PickOptions } from "./study/pick.ts";
export type { Point } from "./study/points.ts";
export type { PredictionRow } from "./study/prediction.ts";
export type { ProbeOptions, ProbeRow } from "./study/probe.ts";
export { projectCube } from "./study/projection.ts";
export type {
  ResourceOptions,
  ResourceRow,
  Verification,
  VerifyOptions,
} from "./study/resources.ts";
export type { Citation } from "./study/source.ts";
export type { TargetsCheck } from "./study/targets_check.ts";
export type { TermField } from "./study/term_field.ts";
export { compareTextures, type TextureComparison } from "./study/texture_comparison.ts";
export type { TwinCheck } from "./study/twin_check.ts";
export type { Sampling } from "./twin/sampling.ts";
export type { Twin, TwinOptions } from "./twin/twin.ts";
export type { Bindings } from "./wgsl/link.ts";
export type { ShaderFiles } from "./wgsl/modules.ts";
export { ShaderError } from "./wgsl/shader_error.ts";
export type { PlainValue } from "./wgsl/values.ts";
export type { ErrorMapOptions } from "./figures/error_map.ts";
export type { SweepPlotOptions, SweepSheetOptions } from "./figures/sweep_figures.ts";
export type { Comparison } from "./notebook/comparison.ts";
export type { Sweep } from "./notebook/sweep.ts";
export type { CompareOptions, Domain, Exposures, Metric } from "./study/comparison.ts";
export type { ForeignImage } from "./study/foreign_image.ts";
export { type Axes, type Axis, axis, type AxisValue, type Step } from "./study/sweep_axes.ts";
export type { MergeOptions } from "./study/sweep_file.ts";
export type { SweepOptions } from "./study/sweep_plan.ts";
