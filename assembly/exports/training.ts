export { adagradStep } from "../adagrad";
export { pullBackPairs, pullBackPicks } from "../comparators/index";
export { constrainRows } from "../constraints";
export { hingeSteps } from "../hinge";
export { addOperatorGradient, applyOperator, pullBackOperator } from "../operators/index";
export { addCubicPenalty, dropOut } from "../regularizers";
export { softmaxLoss } from "../softmax";
