// The end of a worker's script. Browsers have no event for a script that has loaded, so it says so itself.
postMessage('started');
