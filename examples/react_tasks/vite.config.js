// npm links a package that is installed by path, and its hook must find this app's React.
export default { resolve: { dedupe: ["react"] } };
