using System.Globalization;
using System.Text;
using Xamine.Deltas;
using Xamine.Probe.Json;

CultureInfo.DefaultThreadCurrentUICulture = CultureInfo.InvariantCulture;
Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);

var config = CompilerConfig.Read(new JsonReader(File.ReadAllText(args[0])));
SdkAssemblies.ResolveFrom(config.SdkFolder);
using var server = new Server(config, args[0]);
server.Run();
