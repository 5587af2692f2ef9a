// Lets the checks make this browser pass for another.

const restorers = [];

function replace(object, name, value) {
  const own = Object.getOwnPropertyDescriptor(object, name);
  restorers.push(() => (own ? Object.defineProperty(object, name, own) : delete object[name]));
  if (value === undefined) delete object[name];
  else Object.defineProperty(object, name, { value, configurable: true });
}

// `info` is the JSON of every device's `adapterInfo`. If it is empty, devices have none.
globalThis.disguise = (info, userAgent) => {
  replace(GPUDevice.prototype, "adapterInfo", info ? JSON.parse(info) : undefined);
  replace(navigator, "userAgent", userAgent);
};

globalThis.unmask = () => restorers.splice(0).reverse().forEach((restore) => restore());
