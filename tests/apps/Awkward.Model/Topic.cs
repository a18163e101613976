namespace Awkward;

internal static class Topic<TMessage>
{
    public static event Action<TMessage>? Published;

    public static void Publish(TMessage message) => Published?.Invoke(message);
}
