export const abiVersion: i32 = 1;
