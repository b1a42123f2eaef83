// A material with no anisotropic sampler gets false here, which spares it a second kind of lookup.
const MAY_BE_ANISOTROPIC = true;
