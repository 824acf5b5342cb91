export { scoreBlock, scorePairs } from "../comparators/index";
export { transpose } from "../pairs";
export { multiply } from "../products";
export { addScaled, allFinite, clear, gatherRows, largestMagnitude, normalizeRows, scaleValues } from "../rows";
export { countBetter, keepBest, maskListed } from "../select";
export { l1Norm } from "../sums";
