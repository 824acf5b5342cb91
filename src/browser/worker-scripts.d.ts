/** Made by scripts/browser.js: the text of each script that workers run. */
declare module "kbvec:worker-scripts" {
  const scripts: Record<string, () => Promise<{ default: string }>>;
  export default scripts;
}
