export { halfSquares, logDensities, markNear, squaredDistances } from "../density";
