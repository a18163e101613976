using Xamine.Probe.Hosting;
using Xamine.Probe.Json;
using Xamine.Probe.Values;

namespace Xamine.Probe.Diagnostics;

/// <summary>A ring of two files that outlives the app. Gaps in the sequence numbers count what was dropped.</summary>
public sealed class LogFile
{
    private const int MaxQueued = 2_000;
    private const int MaxFileBytes = 2 * 1024 * 1024;
    private const int MaxTextLength = 16_000;
    private readonly List<LogRecord> _queue = [];
    private readonly object _writing = new();
    private readonly string _path;
    private readonly Secrets _secrets;
    private ulong _sequence;

    internal LogFile(string path, Secrets secrets)
    {
        _path = path;
        _secrets = secrets;
    }

    public void Write(LogSource source, string text)
    {
        var record = new LogRecord
        {
            UnixMillis = (ulong)DateTimeOffset.UtcNow.ToUnixTimeMilliseconds(),
            Source = source,
            Text = ValueText.Cut(_secrets.Scrub(text), MaxTextLength),
        };
        bool first;
        lock (_queue)
        {
            record.Sequence = ++_sequence;
            first = _queue.Count == 0;
            if (_queue.Count < MaxQueued || source == LogSource.Crash)
                _queue.Add(record);
        }
        if (source == LogSource.Crash)
            Flush();
        else if (first)
            Workers.Run(Flush);
    }

    private void Flush()
    {
        lock (_writing)
        {
            LogRecord[] records;
            lock (_queue)
            {
                records = [.. _queue];
                _queue.Clear();
            }
            try
            {
                Append(records);
            }
            catch (Exception exception) when (HeldFiles.IsRefusal(exception))
            {
                // A full disk loses these records, and the gap in the sequence shows it.
            }
        }
    }

    private void Append(LogRecord[] records)
    {
        if (new FileInfo(_path) is { Exists: true, Length: > MaxFileBytes })
            Rotate();
        using var file =
            new FileStream(_path, FileMode.Append, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete);
        foreach (var json in records.Select(JsonWriter.Encode))
        {
            file.Write(json.Buffer, 0, json.Length);
            file.WriteByte((byte)'\n');
        }
    }

    private void Rotate()
    {
        try
        {
            File.Delete(_path + ".1");
            File.Move(_path, _path + ".1");
        }
        catch (Exception exception) when (HeldFiles.IsRefusal(exception))
        {
            // A reader holds one of the files. The log grows until a later record, and loses none.
        }
    }
}
