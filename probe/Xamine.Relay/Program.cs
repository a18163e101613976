// Linux cannot open a pipe inside Wine. This sends the file `message` to the pipe that it is given,
// and saves the answer as `reply`.
using System.IO.Pipes;

using var pipe = new NamedPipeClientStream(".", args[0], PipeDirection.InOut, PipeOptions.Asynchronous);
using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(20));
try
{
    await pipe.ConnectAsync(patience.Token);
    await pipe.WriteAsync(File.ReadAllBytes("message"), patience.Token);
    using var reply = File.Create("reply");
    await pipe.CopyToAsync(reply, patience.Token);
    return 0;
}
catch (Exception exception) when (exception is IOException or OperationCanceledException or UnauthorizedAccessException)
{
    Console.Error.WriteLine(exception.Message);
    return 1;
}
