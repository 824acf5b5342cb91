export { scoreBlock, scorePairs } from "../comparators/index";
export { transpose } from "../pairs";
export { multiply } from "../products";
export { addScaled, allFinite, clear, gatherRows, normalizeRows, scaleValues } from "../rows";
export { countBetter, keepBest, maskListed } from "../select";
